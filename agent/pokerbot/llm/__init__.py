"""Language model clients: wire formats, reply parsing, caching and the audit log."""
