package main

import "strings"

// A word is written as it is shown or, where an address spells it otherwise, as "shown=spelt".
type word string

func (w word) shown() string {
	shown, _, _ := strings.Cut(string(w), "=")
	return shown
}

func (w word) spelt() string {
	return strings.ToLower(string(w[strings.IndexByte(string(w), '=')+1:]))
}

func words(list string) []word {
	var all []word
	for w := range strings.FieldsSeq(list) {
		all = append(all, word(w))
	}
	return all
}

// region holds names that go together. Its formats take two words, in the order of its fields.
type region struct {
	given, family []word
	place, trade  []word
	person, firm  string
	// share is the region's weight among organizations.
	share int
}

var english = region{
	given: words(`Ada Amara Ben Chloe Daniel Eleanor Femi Grace Hannah Imran Jack Kofi Leah Marcus Maria Mark Mira
		Niall Noor Oliver Omar Priya Quinn Rosa Sam Samantha Siobhán=siobhan Tamar Theo Una Victor Wren Zoë=zoe
		Aisha Alice Arjun Beth Callum Caleb Dara Dev Edith Elijah Esme Finn Freya Gareth Hugo Idris Isla Jasmine
		Joel Kate Kiran Lewis Lola Luke Maeve Nadia Nathan Nell Owen Paul Rhys Ruby Sean Tess Tom Yasmin Zach`),
	family: words(`Abbott Adeyemi Bennett Campbell Chaudhry Delaney Ellis Fraser Gallagher Hartley Ibrahim Jennings
		Kaur Lawson Marsh Mensah Nakamura O’Dwyer=odwyer O'Neill=oneill Okoye Patel Reid Sinclair Thornton Walsh Young
		Acheson Baird Banerjee Blake Boateng Carver Clarke Dalton Desai Doyle Emerson Farrow Finch Gill Goodwin Hale
		Hussain Irving Joyce Keane Khan Lowell Mercer Morgan Nguyen Nolan Osei Parry Pryce Quigley Rhodes Rowe Shah
		Sutton Tanner Tran Underwood Vance Webb Whitaker Yates`),
	place: words(`Alder Amberley Birchwood Bluebell Cedar Copperfield Driftwood Eastgate Fernhill Foxglove Greenway
		Harbour Heron Ironbridge Juniper Kingfisher Lantern Marigold Meadow Northlight Oakmere Pebble Quayside
		Redwood Saltmarsh Tidewater Upland Willow`),
	trade:  words(`Yoga Pilates Physio Dental Barbers Climbing Tutors Vets Ceramics Sauna Cycles Opticians Dance`),
	person: "%s %s", firm: "%s %s", share: 12,
}

var regions = []region{
	english,
	{
		given:  words(`Anke Björn=bjorn Greta Jürgen=juergen Lars Lena Maren Matthias Renée=renee Sigrid Søren=soren Ulrike`),
		family: words(`Åberg=aberg Bergström=bergstrom Fischer Großmann=grossmann Kühn=kuehn Lindqvist Møller=moller Müller=mueller Weiß=weiss`),
		place:  words(`Weißdorn=weissdorn Nordlys Lindenhof Möwe=moewe Fjällvind=fjallvind Alpenblick Havbris`),
		trade:  words(`Praxis Atelier Yoga Bad Studio`),
		person: "%s %s", firm: "%s %s", share: 3,
	},
	{
		given:  words(`André=andre Camille Chloé=chloe François=francois Inês=ines João=joao José=jose Lucía=lucia María=maria Mateo Sofía=sofia`),
		family: words(`Araújo=araujo Dubois Fernández=fernandez García=garcia Gonçalves=goncalves Lefèvre=lefevre Martín=martin Muñoz=munoz Peña=pena`),
		place:  words(`Azahar Maré=mare Girasol Lumière=lumiere Olivar Alegría=alegria Étoile=etoile`),
		trade:  words(`Clínica=clinica Estudio Atelier Escuela Salón=salon`),
		person: "%s %s", firm: "%[2]s %[1]s", share: 3,
	},
	{
		given:  words(`Алёна=alyona Анна=anna Дмитрий=dmitry Игорь=igor Мария=maria Олег=oleg Ольга=olga Пётр=pyotr`),
		family: words(`Бондаренко=bondarenko Ким=kim Коваль=koval Мельник=melnik Черных=chernykh Шевчук=shevchuk`),
		place:  words(`Берёзка=beryozka Маяк=mayak Радуга=raduga Север=sever`),
		trade:  words(`Студия=studio Клиника=klinika Школа=shkola`),
		person: "%s %s", firm: "%[2]s «%[1]s»", share: 1,
	},
	{
		given:  words(`Ανδρέας=andreas Γιώργος=giorgos Δημήτρης=dimitris Κώστας=kostas Νίκος=nikos Στέφανος=stefanos`),
		family: words(`Αντωνίου=antoniou Βασιλείου=vasileiou Γεωργίου=georgiou Νικολάου=nikolaou Οικονόμου=oikonomou`),
		place:  words(`Αύρα=avra Ελιά=elia Κύμα=kyma`),
		trade:  words(`Στούντιο=studio Σχολή=scholi`),
		person: "%s %s", firm: "%[2]s %[1]s", share: 1,
	},
	{
		given:  words(`さくら=sakura 陽菜=hina 美咲=misaki 大輔=daisuke 翔太=shota 蓮=ren 結衣=yui`),
		family: words(`佐藤=sato 鈴木=suzuki 高橋=takahashi 田中=tanaka 渡辺=watanabe 山本=yamamoto`),
		place:  words(`ひだまり=hidamari あおぞら=aozora こもれび=komorebi 青山=aoyama`),
		trade:  words(`ヨガ=yoga 歯科=shika 整体院=seitai`),
		person: "%[2]s %[1]s", firm: "%s%s", share: 1,
	},
	{
		given:  words(`小雨=xiaoyu 伟=wei 秀英=xiuying 子涵=zihan 静=jing 浩然=haoran`),
		family: words(`林=lin 王=wang 李=li 张=zhang 陈=chen 刘=liu`),
		place:  words(`青竹=qingzhu 明月=mingyue 春风=chunfeng`),
		trade:  words(`瑜伽=yujia 书院=shuyuan 诊所=zhensuo`),
		person: "%[2]s%[1]s", firm: "%s%s", share: 1,
	},
	{
		given:  words(`أحمد=ahmad ليلى=layla مريم=maryam يوسف=yusuf سلمى=salma كريم=karim`),
		family: words(`حداد=haddad خوري=khoury منصور=mansour النجار=najjar صالح=saleh`),
		place:  words(`الياسمين=yasmin النور=nour الواحة=waha`),
		trade:  words(`عيادة=clinic مركز=center`),
		person: "%s %s", firm: "%[2]s %[1]s", share: 1,
	},
}

var campaigns = []struct{ code, offer string }{
	{"SPRING", "Spring sale"},
	{"WELCOME", "New customer"},
	{"PARTNER", "Partner referral"},
	{"EXPO", "Trade show"},
	{"RETURN", "Returning customer"},
	{"SORRY", "Goodwill"},
	{"CHARITY", "Non-profit"},
}
