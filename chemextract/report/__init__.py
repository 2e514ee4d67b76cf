"""Results as HTML: self-contained pages, and a document's view in a notebook."""
