"""Statements, rules and logics, as plain data."""
