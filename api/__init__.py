"""Every way in: HTTP, the command line and the browser console."""
