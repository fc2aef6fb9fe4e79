"""What the order of the rows says. No method reads it: it is applied to a method's evidence."""
