package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// findInCheckout returns the group of each match of a pattern in a file, which must have some.
func findInCheckout(t testing.TB, name, pattern string) (groups []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(readFromCheckout(t, name), -1) {
		groups = append(groups, match[1])
	}
	if len(groups) == 0 {
		t.Fatalf("nothing in %s matches %s", name, pattern)
	}
	return groups
}

func TestPackagesRunRealCommands(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.mustBeACommand(decode[[]string](t, findInCheckout(t, "Dockerfile", `(?m)^CMD (.*)`)[0])...)
	p.mustBeACommand(strings.Fields(findInCheckout(t, "packaging/dowser.service", `ExecStart=\S+/dowser (.*)`)[0])...)
	p.mustBeACommand(strings.Split(findInCheckout(t, "packaging/kubernetes.yaml", `args: \[(.*)\]`)[0], ", ")...)
}

func TestKubernetesManifestFitsTheServer(t *testing.T) {
	var configMap struct{ Data map[string]string }
	must(t, yaml.Unmarshal([]byte(readFromCheckout(t, "packaging/kubernetes.yaml")), &configMap))
	mustBeAConfig(t, configMap.Data["dowser.yaml"])

	s := newShop(t).serve()
	for _, probe := range findInCheckout(t, "packaging/kubernetes.yaml", `httpGet: \{path: "?([^,"]+)`) {
		same(t, s.get(probe, "").status, http.StatusOK)
	}
}
