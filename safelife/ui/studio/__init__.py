"""The studio for tuning generator parameters."""
