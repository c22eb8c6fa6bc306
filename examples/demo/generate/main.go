// Generate writes the sample company's records to the current folder, the same on every run.
package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
)

const (
	organizationCount = 300
	voucherCount      = 500
	conversationCount = 120
	firstOrganization = 1001
	firstUser         = 20001
	firstVoucher      = 501
	firstConversation = 7001
)

type organization struct {
	id, name, domain string
	region           region
}

type user struct{ id, name, email, phone string }

type company struct {
	*rand.Rand
	// taken holds the names, domains, addresses and codes in use.
	taken  map[string]bool
	people []user
	// teams has the members of each organization, by its id.
	teams                                               map[string][]user
	organizations, memberships, vouchers, conversations [][]string
}

func main() {
	c := &company{Rand: rand.New(rand.NewPCG(1, 1)), taken: map[string]bool{}, teams: map[string][]user{}}
	c.addAdminsOrganization()
	for len(c.organizations) < organizationCount {
		c.addRandomOrganization()
	}
	for len(c.vouchers) < voucherCount {
		c.addVoucher()
	}
	for len(c.conversations) < conversationCount {
		c.addConversation()
	}
	err := errors.Join(
		write("organizations.csv", c.organizations, "id", "name", "domain", "plan"),
		write("users.csv", c.memberships, "id", "name", "email", "phone", "org_id", "organization", "role"),
		write("vouchers.csv", c.vouchers, "id", "code", "offer", "status"),
		write("conversations.csv", c.conversations,
			"id", "subject", "customer", "org_id", "requester_id", "cc_ids", "shared_with", "status", "last_activity_at", "messages"),
	)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// addAdminsOrganization comes first, since the demo's admin and the config's `expect` cases name its ids.
func (c *company) addAdminsOrganization() {
	org := c.addOrganization("Brightkiln Pottery", "brightkiln.example", english)
	c.addUser(org, english, "Marta", "Lindqvist", "admin")
	c.addUser(org, english, "Renée=renee", "Kühn=kuehn", "member")
	c.addTeam(org, 24)
}

func (c *company) addRandomOrganization() {
	r := c.pickRegion()
	place, trade := pick(c, r.place), pick(c, r.trade)
	if domain := place.spelt() + "-" + trade.spelt() + ".example"; c.claim(domain) {
		org := c.addOrganization(fmt.Sprintf(r.firm, place.shown(), trade.shown()), domain, r)
		c.addTeam(org, 2+int(c.ExpFloat64()*8))
	}
}

func (c *company) addOrganization(name, domain string, r region) organization {
	org := organization{strconv.Itoa(firstOrganization + len(c.organizations)), name, domain, r}
	plan := pick(c, []string{"Starter", "Starter", "Growth", "Growth", "Enterprise"})
	c.organizations = append(c.organizations, []string{org.id, name, domain, plan})
	return org
}

// addTeam hires mostly local people and, now and then, a freelancer who works elsewhere too.
func (c *company) addTeam(org organization, size int) {
	if len(c.organizations) > 1 && c.IntN(4) == 0 {
		c.addMembership(c.people[1+c.IntN(len(c.people)-1)], org, "member")
	}
	role := "owner"
	for range size {
		r := org.region
		if c.IntN(5) == 0 {
			r = c.pickRegion()
		}
		given, family := c.pickName(r)
		c.addUser(org, r, given, family, role)
		role = pick(c, []string{"admin", "member", "member", "member", "member"})
	}
}

func (c *company) addUser(org organization, r region, given, family word, role string) {
	email := given.spelt() + "." + family.spelt() + "@" + org.domain
	if !c.claim(email) {
		return
	}
	u := user{
		id:    strconv.Itoa(firstUser + len(c.people)),
		name:  fmt.Sprintf(r.person, given.shown(), family.shown()),
		email: email,
		// 555-0100 to 555-0199 are set aside for fiction.
		phone: fmt.Sprintf("+1 (%d) 555-01%02d", 201+c.IntN(780), c.IntN(100)),
	}
	c.people = append(c.people, u)
	c.addMembership(u, org, role)
}

func (c *company) addMembership(u user, org organization, role string) {
	c.teams[org.id] = append(c.teams[org.id], u)
	c.memberships = append(c.memberships, []string{u.id, u.name, u.email, u.phone, org.id, org.name, role})
}

func (c *company) addVoucher() {
	suffix := make([]byte, 6)
	for i := range suffix {
		suffix[i] = pick(c, []byte("23456789BCDFGHJKMNPQRSTVWXZ"))
	}
	campaign := pick(c, campaigns)
	if code := fmt.Sprintf("%s-%s-%s", campaign.code, suffix[:4], suffix[4:]); c.claim(code) {
		offer := fmt.Sprintf("%s: %d%% off for %d months", campaign.offer, 5*(2+c.IntN(9)), pick(c, []int{3, 6, 12}))
		status := pick(c, []string{"active", "active", "active", "redeemed", "redeemed", "expired", "revoked"})
		c.vouchers = append(c.vouchers, []string{strconv.Itoa(firstVoucher + len(c.vouchers)), code, offer, status})
	}
}

// claim reports whether name was still free.
func (c *company) claim(name string) bool {
	free := !c.taken[name]
	c.taken[name] = true
	return free
}

// pickName makes namesakes rare, where a region has names enough.
func (c *company) pickName(r region) (given, family word) {
	for range 10 {
		given, family = pick(c, r.given), pick(c, r.family)
		if c.claim(string(given + " " + family)) {
			break
		}
	}
	return given, family
}

func (c *company) pickRegion() region {
	for {
		if r := pick(c, regions); c.IntN(english.share) < r.share {
			return r
		}
	}
}

func pick[T any](c *company, from []T) T { return from[c.IntN(len(from))] }

func write(name string, rows [][]string, header ...string) error {
	var out bytes.Buffer
	if err := csv.NewWriter(&out).WriteAll(append([][]string{header}, rows...)); err != nil {
		return fmt.Errorf("encoding %s: %w", name, err)
	}
	return os.WriteFile(name, out.Bytes(), 0o644)
}
