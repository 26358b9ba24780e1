"""Serves one robot over ZeroMQ, whatever its body is."""
