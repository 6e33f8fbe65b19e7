"""Measures of speed and size. See docs/performance.md."""
