// Package mapping turns a source's rows into records, in the same way for
// files, databases and HTTP endpoints. A Schema names the columns, a Mapper
// applies it to each row, and BadRows keeps count of the rows that it refuses.
package mapping

// Schema says which of a source's columns make up a record. Only ID and Title are required.
type Schema struct {
	ID, Title, Subtitle string
	// Search lists the columns that are matched as text.
	Search []string
	// Codes lists the columns that also match without their punctuation, and never with a typo.
	Codes []string
	// Metadata lists the further columns that a result returns.
	Metadata []string
	// Text lists the columns of long text.
	Text []string
	// Rank is the column whose number or instant orders the records.
	Rank string
	// Scope lists the columns that the leaves of the scope read.
	Scope []string
	// Filters lists the columns that a search may be narrowed by.
	Filters []string
	// Link is the template of records.Card.Link, with any column as {column}.
	Link string
}

// Role is the set of uses that a schema has for a column.
type Role uint16

// The uses of a column. A column that only fills in metadata or the link has none of them.
const (
	RoleID Role = 1 << iota
	RoleTitle
	RoleSubtitle
	RoleSearch
	RoleCode
	RoleScope
	RoleFilter
	RoleText
	RoleRank
)
