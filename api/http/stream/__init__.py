"""The live stream: each commit as one seat may see it, as Server-Sent Events."""
