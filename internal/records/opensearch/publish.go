package opensearch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
)

// indexInfo is what the cluster tells of an index.
type indexInfo struct {
	Aliases  map[string]struct{} `json:"aliases"`
	Settings struct {
		Index struct {
			Shards   int `json:"number_of_shards,string"`
			Replicas int `json:"number_of_replicas,string"`
		} `json:"index"`
	} `json:"settings"`
}

// serves reports whether searches go to an index.
func (s *Store) serves(info indexInfo) bool {
	_, ok := info.Aliases[s.names.alias]
	return ok
}

// listIndexes returns the category's indexes. It does not wait for a cluster that is down, so a wrong address shows at once.
func (s *Store) listIndexes(ctx context.Context) (map[index]indexInfo, error) {
	var indexes map[index]indexInfo
	get := func(ctx context.Context) error {
		return s.cluster.call(ctx, http.MethodGet, "/"+s.names.stem+"*", nil, &indexes)
	}
	err := withRequestTimeout(ctx, get)
	if isRetryable(err) && !errors.Is(err, errUnreachable) {
		err = retry(ctx, get)
	}
	maps.DeleteFunc(indexes, func(i index, _ indexInfo) bool { return !s.names.owns(i) })
	return indexes, err
}

// publish points the alias at i, and deletes the category's other indexes.
func (s *Store) publish(ctx context.Context, i index) (err error) {
	for range maxAttempts {
		err = retry(ctx, func(ctx context.Context) error { return s.swap(ctx, i) })
		if !isNotFound(err) {
			break
		}
	}
	return err
}

// swap is one try of publish. Each of its steps is atomic, and fails if i has been deleted.
// So when two syncs rebuild at once, the first to finish wins, and the other finds its index gone.
func (s *Store) swap(ctx context.Context, i index) error {
	indexes, err := s.listIndexes(ctx)
	if err != nil {
		return err
	}
	if replicas := s.cluster.options.Replicas; indexes[i].Settings.Index.Replicas != replicas {
		body := fmt.Appendf(nil, `{"number_of_replicas":%d}`, replicas)
		if err := s.cluster.call(ctx, http.MethodPut, "/"+string(i)+"/_settings", body, nil); err != nil {
			return err
		}
	}
	// A node drops an index's shards before it shows the alias's move, so the
	// old index goes in a step of its own, or searches would fail in between.
	var first, second []string
	for other, info := range indexes {
		remove := fmt.Sprintf(`{"remove_index":{"index":"%s"}}`, other)
		switch {
		case other == i || s.hasReplaced && !s.names.fits(other):
			// This index stays.
		case s.serves(info):
			first = append(first, fmt.Sprintf(`{"remove":{"index":"%s","alias":"%s"}}`, other, s.names.alias))
			second = append(second, remove)
		default:
			first = append(first, remove)
		}
	}
	if err := s.addAlias(ctx, i, first); err != nil || second == nil {
		return err
	}
	return s.addAlias(ctx, i, second)
}

// addAlias adds the alias to i, in one atomic step with the other actions.
func (s *Store) addAlias(ctx context.Context, i index, actions []string) error {
	actions = append(actions, fmt.Sprintf(`{"add":{"index":"%s","alias":"%s"}}`, i, s.names.alias))
	return s.cluster.call(ctx, http.MethodPost, "/_aliases", []byte(`{"actions":`+jsonArray(actions)+`}`), nil)
}
