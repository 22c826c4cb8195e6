"""The admin, where world-builders read, edit and mend their worlds."""
