"""`mj-club`: the server and page of mj-table, with members."""
