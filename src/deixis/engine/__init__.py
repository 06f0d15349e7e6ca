"""One semi-naive rule evaluator over integer arrays. It knows no logic by name."""
