"""Serves the app: logins, the route fence and the endpoints for programs."""
