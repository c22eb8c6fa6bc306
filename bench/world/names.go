package world

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// A script makes names from syllables. Each list has its commonest sounds first.
type script struct {
	percent                 int
	onsets, vowels, endings string
	syllables               [2]int
	given, family           int
	joint                   string
}

var scripts = []script{
	{52, "m l r s t n d k b h j c g p v w f ch br st z sh th y gr tr cl x qu", "a e i o u ia ie ee ou ai y", "n r s l son t m rd ck er ton ng ez tt ski", [2]int{2, 3}, 6000, 60000, " "},
	{20, "m l r s n d k b j g v h t p ł š č ñ ç ž đ", "a e i o é ü á u ö í ø ã å ê æ ı", "n s r z l ß ć sen ová", [2]int{2, 3}, 3000, 30000, " "},
	{7, "н л в м к с р д т п б г ш з ч ж ф х", "а о е и у я ё ы ю", "в н р й ов ин ский ко", [2]int{2, 3}, 600, 12000, " "},
	{2, "π κ λ μ ν ρ τ σ δ γ θ χ β φ", "α ο ι ά ε ή ου ί ό", "ς ν ος ης", [2]int{2, 4}, 400, 4000, " "},
	{5, "م ع ح س ر ل ن د ف ك ب ج ش ص خ ز ه ق", "ا ي م ل و ر", "د ن ة ي ب", [2]int{2, 3}, 900, 6000, " "},
	{4, "र स म न व क द प श ज अ ग त ह ल प्र", "ा ि ी े ु ो ं", "र न ल श त", [2]int{2, 3}, 1500, 4000, " "},
	{2, "ส น ร ว ม ก ช พ ท ศ ป จ ธ อ", "า ิ ั ุ ี ์ ้", "น ย ร ง ต", [2]int{2, 4}, 2000, 6000, " "},
	{2, "さ た な か や ま は わ い お み も し こ", "と ら き だ の り う か", "こ み た", [2]int{1, 2}, 900, 2000, " "},
	{2, "김 이 박 최 정 강 조 윤 장 임 한 오 서 신", "민 지 현 준 우 영 수 은 하 진 성 호", "", [2]int{1, 1}, 160, 14, ""},
}

// Han names take the remaining share: a common surname, and one or two of a few thousand characters.
const firstHan, hanCharacters, hanSurnames = 0x4e00, 3000, 300

type names struct {
	random        *rand.Rand
	given, family [][]string
	han           []string
}

func newNames(r *rand.Rand) *names {
	n := &names{random: r}
	for _, s := range scripts {
		n.given, n.family = append(n.given, n.words(s, s.given)), append(n.family, n.words(s, s.family))
	}
	for _, i := range r.Perm(7 * hanCharacters)[:hanCharacters] {
		n.han = append(n.han, string(rune(firstHan+i)))
	}
	return n
}

func (n *names) words(s script, count int) []string {
	onsets, vowels, endings := strings.Fields(s.onsets), strings.Fields(s.vowels), strings.Split(s.endings, " ")
	capital := cases.Title(language.Und)
	words := make([]string, count)
	for i := range words {
		var word strings.Builder
		for range s.syllables[0] + n.random.IntN(s.syllables[1]-s.syllables[0]+1) {
			word.WriteString(zipf(n.random, onsets, 8) + zipf(n.random, vowels, 1.5))
		}
		if n.random.IntN(2) == 0 {
			word.WriteString(zipf(n.random, endings, 3))
		}
		words[i] = capital.String(word.String())
	}
	return words
}

// inScript draws a name. The commonest given name has about 2% of people, the commonest surname about 1%.
func (n *names) inScript(i int) (given, family string) {
	return zipf(n.random, n.given[i], 8), zipf(n.random, n.family[i], 12)
}

var mailHosts = []string{"postbox.example", "webmail.example", "inbox.example", "correo.example", "fastpost.example"}

func (n *names) person(domain string) (name, email string) {
	given, family := n.inScript(0)
	name = zipf(n.random, n.han[:hanSurnames], 3) + zipf(n.random, n.han, 30) + pick(n.random, []string{"", zipf(n.random, n.han, 30)})
	for i, share := 0, n.random.IntN(100); i < len(scripts) && share >= 0; i++ {
		if share -= scripts[i].percent; share < 0 && i == 0 {
			name = given + " " + n.compound(family)
		} else if share < 0 {
			nativeGiven, nativeFamily := n.inScript(i)
			name = nativeGiven + scripts[i].joint + nativeFamily
		}
	}
	local := pick(n.random, []string{given + "." + family, given + "." + family, given[:1] + family, given + family, given, given + "_" + family[:1]})
	if n.random.IntN(4) == 0 {
		domain, local = zipf(n.random, mailHosts, 1), local+strconv.Itoa(n.random.IntN(1000))
	}
	return name, strings.ToLower(local + "@" + domain)
}

func (n *names) compound(family string) string {
	switch _, other := n.inScript(0); n.random.IntN(100) {
	case 0:
		return pick(n.random, []string{"O'", "O’", "D'"}) + family
	case 1, 2, 3:
		return family + "-" + other
	default:
		return family
	}
}

var (
	trades    = strings.Fields("Labs Systems Group Studio Health Logistics Partners Foods Energy Media Capital Works GmbH Ltd Inc")
	campaigns = strings.Fields("Welcome Spring Summer Autumn Winter Partner Loyalty Launch Referral Trial Upgrade Event")
)

func (n *names) company() (name, domain string) {
	word, trade := pick(n.random, n.family[0]), zipf(n.random, trades, 3)
	return word + " " + trade, strings.ToLower(word+pick(n.random, []string{"", "", trade, "-" + trade})) + ".example"
}

func (n *names) voucher() (code, campaign string) {
	const alphabet = "ABCDEFGHJKMNPQRSTVWXYZ0123456789"
	campaign = zipf(n.random, campaigns, 2)
	digits := make([]byte, 8)
	for i := range digits {
		digits[i] = pick(n.random, []byte(alphabet))
	}
	return strings.ToUpper(campaign[:3]) + "-" + string(digits[:4]) + "-" + string(digits[4:]), campaign + " offer"
}
