"""X11 and XWayland, through python-xlib."""
