"""The language in which a template declares its tools' queries."""
