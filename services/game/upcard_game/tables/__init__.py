"""The tables on offer, and the plugins that deal at them."""
