"""The paper's comparison, the tests of its claims, and the report."""
