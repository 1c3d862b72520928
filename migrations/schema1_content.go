package migrations

// schema1Content names the buckets that hold published maps.
var schema1Content = []string{"maps", "revisions", "zones", "assets"}
