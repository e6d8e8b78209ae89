"""Released calls in terms of the present code. They are reached only through config/moved.py."""
