"""One module for each group of tools. The registry imports them all."""
