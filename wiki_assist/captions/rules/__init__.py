"""The rule of *Rule-driven News Captioning*: an action, its roles, and the names in them."""
