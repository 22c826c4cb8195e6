"""The home page, and the choices that hold on every page."""
