package scaffold

import (
	"regexp"
	"slices"
	"strings"
)

// The usual names for each use of a column, the likeliest first. Only these are ever chosen, so
// that a password's hash, a token or a private note is not searched or returned by accident.
// In a name, * stands for the table's noun: *_number is order_number in the table orders.
var (
	idNames     = strings.Fields(`id uuid _id key *_id code`)
	numberNames = strings.Fields(`number *_number *_no display_id iid`)
	titleNames  = slices.Concat(
		strings.Fields(`name full_name display_name title *_name *_title subject summary headline username login label last_name`),
		numberNames, strings.Fields(`email code sku slug reference`))
	otherNames = strings.Fields(`email email_address domain username first_name last_name slug`)
	codeNames  = slices.Concat(strings.Fields(`code phone phone_number mobile sku`), numberNames, []string{"reference"})
	textNames  = strings.Fields(`body content description message text comment details summary body_text text_body question answer`)
	rankNames  = strings.Fields(`last_activity_at last_message_at last_active_at last_seen_at updated_at updated_on modified_at
		last_modified updated modified published_at placed_at ordered_at *_date sent_at created_at created_on inserted_at created date`)
	// stateNames are the filters whose values mean something to a reader, so results show them too.
	stateNames = strings.Fields(`status state *_status payment_status financial_status fulfillment_status stage priority severity
		resolution type kind *_type category channel role plan tier`)
	otherFilterNames = strings.Fields(`active is_active archived is_archived published is_published assignee_id assigned_to_id owner_id
		inbox_id project_id customer_id category_id status_id conversation_id ticket_id issue_id order_id`)

	// These columns say which rows are for some readers only.
	privateNames = strings.Fields(`private is_private internal is_internal confidential is_confidential is_note
		staff_only is_staff_only internal_only admin_only restricted is_restricted sensitive is_sensitive hidden is_hidden secret is_secret`)
	publicNames     = strings.Fields(`public is_public`)
	visibilityNames = strings.Fields(`visibility visibility_level privacy audience`)
	recipientNames  = strings.Fields(`recipient_id recipient_ids receiver_id to_user_id`)
	privateValue    = regexp.MustCompile(`(?i)private|internal|confidential|secret|note|whisper`)

	subjectNames = strings.Fields(`subject sub user_id`)
	updatedNames = strings.Fields(`updated_at modified_at last_modified updated`)
	deletedNames = strings.Fields(`deleted_at is_deleted deleted`)
)

// named spells out the names for one table.
func (t *table) named(names []string) []string {
	names, noun := slices.Clone(names), t.noun()
	for i, name := range names {
		names[i] = strings.Replace(name, "*", noun, 1)
	}
	return names
}

// tenant lists the spellings of a word for the customers whose data a product keeps apart.
type tenant []string

var (
	sureTenants = []tenant{{"org", "organization", "organisation"}, {"tenant"}, {"workspace"}}
	// These words have other meanings too: a company may be a tenant's customer, and an account a part of its ledger.
	possibleTenants = []tenant{{"account"}, {"company"}, {"team"}, {"store"}, {"shop"}}
	// anyTenant serves where nothing tells which word a product uses.
	anyTenant = slices.Concat(slices.Concat(sureTenants, possibleTenants)...)
)

// scopeNames returns the usual names of a column that says whose a row is.
func (nouns tenant) scopeNames() (names []string) {
	for _, noun := range nouns {
		names = append(names, noun+"_ids", noun+"_id")
	}
	if slices.Contains(nouns, "org") {
		names = append(names, "orgs", "org")
	}
	return names
}

// hasWord matches a table's name that has one of the words, in the singular or the plural.
func hasWord(list string) *regexp.Regexp {
	return regexp.MustCompile(`(^|_)(` + strings.Join(strings.Fields(list), "|") + `)s?(_|$)`)
}

// What a table's name says about its rows.
var (
	bookkeepingTable = hasWord(`migration schema_version schema_history db_version alembic databasechangelog\w* sequelize_meta efmigrations
		ar_internal active_storage action_mailbox django auth_permission (delayed|failed|good|oban|que)_job solid_queue spatial_ref_sys pg_stat`)
	secretTable = hasWord(`token authtoken secret password credential session (api|access|ssh|signing|private|license)_?key key oauth2? otp totp mfa
		two_factor verification (auth|backup|login|recovery|reset)_code magic_link invitation invite webhook hook vault
		setting config configuration variable credit_card gift_card payment_method bank_account`)
	logTable        = hasWord(`log audit history histories outbox notification`)
	noteTable       = hasWord(`note private internal confidential direct_message dm`)
	commentTable    = hasWord(`comment review`)
	identityTable   = regexp.MustCompile(`(^|_)(user|member|membership|identity|account|login)$`)
	membershipTable = regexp.MustCompile(`member|(org|tenant|workspace|account|team|store|shop)\w*user$|^users?_?(org|tenant|workspace|account|team|store|shop)`)

	// soughtNouns are what people most often look for, and so come first in the draft of a large schema.
	soughtNouns = strings.Fields(`organization workspace account user customer contact company people conversation ticket issue task order
		invoice product project message comment article post document page deal lead`)
)
