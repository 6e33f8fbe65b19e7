"""The REST API. Each operation is declared once, and both served and documented from that."""
