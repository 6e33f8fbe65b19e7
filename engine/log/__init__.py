"""The log format: how commits are written, chained, exported and verified."""
