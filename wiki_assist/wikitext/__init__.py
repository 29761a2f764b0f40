"""Pure wikitext work: sections, image slots, plain text, byte-exact edits and diffs."""
