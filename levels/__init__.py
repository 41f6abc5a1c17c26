"""The levels that ship with SafeLife, installed as `safelife.levels`."""
