"""From an export as it comes to a clean table. Every row read is either used or counted under a reason."""
