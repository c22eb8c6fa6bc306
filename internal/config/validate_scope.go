package config

// The limits on a scope. A leaf counts as a level.
const (
	maxScopeLevels = 4
	maxScopeLeaves = 16
)

func (v validator) scope(s *Scope) {
	if s.Kind != ScopeTree {
		return
	}
	// The decoder has a place only for the whole of a struct, and the root node is embedded in one.
	v.places[&s.ScopeNode] = v.places[s]
	if leaves := v.scopeNode(&s.ScopeNode, 1); leaves > maxScopeLeaves {
		v.fail(s, "has %d leaves, and the limit is %d", leaves, maxScopeLeaves)
	}
}

// scopeNode checks a node and those below it, and counts their leaves.
func (v validator) scopeNode(n *ScopeNode, level int) (leaves int) {
	lists, isLeaf := v.countGiven(&n.All, &n.Any), v.countGiven(&n.Field, &n.To) > 0
	switch {
	case level > maxScopeLevels:
		v.fail(n, "is at level %d, and a scope may have %d, counting its leaves", level, maxScopeLevels)
	case isLeaf && lists > 0, lists > 1:
		v.fail(n, "takes only one of {field, to}, all and any: to combine them, make each an item of an all or an any")
	case lists == 1 && v.countGiven(&n.All) == 1:
		return v.scopeList(&n.All, level+1)
	case lists == 1:
		return v.scopeList(&n.Any, level+1)
	case !isLeaf:
		v.fail(n, "needs {field, to}, all or any")
	case v.countGiven(&n.Field) == 0:
		v.fail(n, "field is required, for example field: org_id")
	case v.countGiven(&n.To) == 0:
		v.fail(n, "to is required, for example to: caller.orgs")
	default:
		v.notEmpty(&n.Field)
	}
	return 1
}

func (v validator) scopeList(list *[]ScopeNode, level int) (leaves int) {
	if len(*list) == 0 {
		v.fail(list, "is empty: list at least one condition, such as {field: org_id, to: caller.orgs}")
	}
	for i := range *list {
		leaves += v.scopeNode(&(*list)[i], level)
	}
	return leaves
}
