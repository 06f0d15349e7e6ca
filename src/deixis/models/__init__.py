"""The networks. Importing any of them imports torch."""
