"""The robot that plays any rule set, from its forms and its scorer."""
