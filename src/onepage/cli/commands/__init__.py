"""The commands that need more than a verb's declaration gives them."""
