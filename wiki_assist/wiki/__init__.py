"""The only code that talks to a wiki. It never writes to one."""
