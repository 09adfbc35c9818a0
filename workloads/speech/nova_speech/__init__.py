"""Hosts one speech model behind Nova's engine contract. It infers, and decides nothing."""
