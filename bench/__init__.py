"""Measures agent-dock beside its peers: every scenario, through every driver."""
