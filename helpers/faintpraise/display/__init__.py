"""What findings are shown with: blocks of text and tables, number formats, and charts."""
