"""A club: members, leagues, duplicate events and ratings. It has no I/O and no clock."""
