package searchtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/dowser-search/dowser/internal/testenv"
)

// Node is one OpenSearch process. It keeps its data and its ports from Kill to Start.
type Node struct {
	URL string

	install string // where OpenSearch is installed
	home    string
	env     []string
	process *os.Process
	exited  chan struct{}
}

// quickJVM gives up peak speed for a short start.
const quickJVM = `-Xms512m
-Xmx512m
-XX:+UseSerialGC
-XX:TieredStopAtLevel=1
-XX:-AlwaysPreTouch
-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}
21-:-javaagent:agent/opensearch-agent.jar
`

const logToConsole = `appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d %p %c{1.} %m%n
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
`

// newNode gives a node a home of its own, since the installation may be read-only and lacks `plugins`.
func newNode(dir string, number, httpPort int, transportPorts []int, heap string) (*Node, error) {
	program, err := exec.LookPath("opensearch")
	if err != nil {
		return nil, err
	}
	script, err := filepath.EvalSymlinks(program)
	if err != nil {
		return nil, err
	}
	n := &Node{
		URL:     fmt.Sprintf("http://127.0.0.1:%d", httpPort),
		install: filepath.Dir(filepath.Dir(script)),
		home:    filepath.Join(dir, fmt.Sprint("node", number)),
	}
	n.env = []string{"PATH=" + os.Getenv("PATH"), "OPENSEARCH_HOME=" + n.home, "OPENSEARCH_TMPDIR=" + filepath.Join(n.home, "tmp")}
	// conda puts the JVM beside the program; OpenSearch's own archive has one inside.
	if java, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(program), "java")); err == nil {
		n.env = append(n.env, "OPENSEARCH_JAVA_HOME="+filepath.Dir(filepath.Dir(java)))
	} else {
		n.env = append(n.env, "OPENSEARCH_JAVA_HOME="+filepath.Join(n.install, "jdk"))
	}
	jvm := []byte(quickJVM)
	if heap != "" {
		jvm, err = os.ReadFile(filepath.Join(n.install, "config", "jvm.options"))
		if err != nil {
			return nil, err
		}
		jvm = fmt.Appendf(jvm, "\n-Xms%s\n-Xmx%[1]s\n-XX:-AlwaysPreTouch\n", heap)
	}
	return n, n.furnish(map[string]string{
		"opensearch.yml":    settings(number, httpPort, transportPorts),
		"jvm.options":       string(jvm),
		"log4j2.properties": logToConsole,
	})
}

func settings(number, httpPort int, transportPorts []int) string {
	common := fmt.Sprintf(`node.name: node%d
network.host: 127.0.0.1
http.port: %d
transport.port: %d
cluster.routing.allocation.disk.threshold_enabled: false
`, number, httpPort, transportPorts[number])
	if len(transportPorts) == 1 {
		return common + "discovery.type: single-node\n"
	}
	var seeds []string
	for _, port := range transportPorts {
		seeds = append(seeds, fmt.Sprintf(`"127.0.0.1:%d"`, port))
	}
	return common + "cluster.initial_cluster_manager_nodes: [node0]\ndiscovery.seed_hosts: [" + strings.Join(seeds, ",") + "]\n"
}

func (n *Node) furnish(config map[string]string) error {
	var errs []error
	for _, dir := range []string{"", "config", "data", "logs", "plugins", "extensions", "tmp"} {
		path := filepath.Join(n.home, dir)
		errs = append(errs, os.Mkdir(path, 0o755), testenv.HandOver(path))
	}
	for _, dir := range []string{"agent", "bin", "lib"} {
		errs = append(errs, os.Symlink(filepath.Join(n.install, dir), filepath.Join(n.home, dir)))
	}
	// The other modules would double the time that a start takes.
	for _, module := range []string{"analysis-common", "lang-painless", "transport-netty4"} {
		errs = append(errs, os.CopyFS(filepath.Join(n.home, "modules", module), os.DirFS(filepath.Join(n.install, "modules", module))))
	}
	for name, text := range config {
		errs = append(errs, os.WriteFile(filepath.Join(n.home, "config", name), []byte(text), 0o644))
	}
	return errors.Join(errs...)
}

// Start launches the process. Cluster.Wait tells when it is ready.
func (n *Node) Start() error {
	output, err := os.Create(filepath.Join(n.home, "output"))
	if err != nil {
		return err
	}
	defer output.Close()
	cmd := exec.Command(filepath.Join(n.install, "bin", "opensearch"))
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = n.home, n.env, output, output
	testenv.Confine(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	n.process, n.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // the output says why
		close(exited)
	}()
	return nil
}

// Kill ends the process as a crash would.
func (n *Node) Kill() {
	if n.process != nil {
		_ = n.process.Kill() // it may have exited already
		<-n.exited
	}
}

func (n *Node) log() string {
	text, _ := os.ReadFile(filepath.Join(n.home, "output"))
	return string(text[max(0, len(text)-4000):])
}
