package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

var topics = []struct{ subject, question, answer string }{
	{"Refund for a cancelled class", "We cancelled Thursday's class because the tutor was ill. Do the twelve people who had paid get their money back by themselves?",
		"Not by themselves. Open the class, choose Cancel and refund, and each payment goes back to its card."},
	{"Customer was charged twice", "One of our regulars paid twice after the page froze. She would like a refund of the second payment, and not a credit.",
		"I can see both payments, and have refunded the later one. Banks take five to ten days to show it."},
	{"Partial refund of a course", "A student left after three of eight sessions. Can we give back only the five that she will miss?",
		"Yes. Open the payment and enter the amount. Her other bookings stay as they are."},
	{"Payout is lower than expected", "Friday's payout is about two hundred short of what the dashboard showed for the week.",
		"A refund and one chargeback were taken from it. The payout's page lists both, below the fees."},
	{"Payout has not arrived", "We changed banks last month, and have had no payout since. The new IBAN is in our settings.",
		"The new account was waiting to be verified. That is done now, and the money will leave tomorrow."},
	{"Reminders arrive an hour early", "Since the clocks changed, our text reminders give the wrong time, and people turn up early.",
		"Your location had a fixed offset in place of a time zone. I have corrected it, and the queued reminders too."},
	{"Reminder emails land in spam", "Several customers say that they never saw a reminder, and later found it in their junk folder.",
		"Your domain has no DKIM record for us. Add the two records under Settings, and delivery should recover within a day."},
	{"Two bookings for the same slot", "Two people booked Saturday at ten with the same teacher, one online and one by phone.",
		"The phone booking was only in her own calendar, whose sync had been disconnected. Reconnect it, and the slot will be blocked."},
	{"Google Calendar stopped syncing", "Nothing new has reached my calendar since I changed my password on Monday.",
		"A new password withdraws our access. Connect the calendar again, and we will fill in what it missed."},
	{"Waitlist skips people", "A place came free in our evening class, and the third person on the waitlist got it before the first.",
		"The first two had an offer each, which ran out overnight. You can give people longer to accept."},
	{"Closing for the summer holidays", "We are closed for two weeks in August. How do we pause the recurring bookings without losing them?",
		"Add the dates as a closure. Those sessions are skipped, nobody is charged, and the series carries on afterwards."},
	{"Booking widget is blank on our site", "The widget shows an empty box on our new website, though it worked on the old one.",
		"Your new domain was not among the allowed ones. I have added it, and the widget loads now."},
	{"Voucher code is not accepted", "The code from your trade show says that it has expired, but the flyer gives the end of the year.",
		"The flyer is right, and I am sorry. I have extended the voucher and applied it to your next invoice."},
	{"VAT number missing from invoices", "Our accountant needs our VAT number on every invoice since January.",
		"I have added it and issued those invoices again. You will find them under Billing."},
	{"Moving to the Growth plan", "We are opening a second location in the spring. If we upgrade now, do we pay twice for this month?",
		"No. What is left of the month is credited against the new plan."},
	{"Webhook fires twice", "Our server gets some booking events twice, a few seconds apart, and sends two welcome emails.",
		"We retry when an endpoint is slow to answer. Keep each event's id, and ignore one that you have seen."},
	{"Import garbled our customers' names", "After we imported our spreadsheet, every name with an accent has question marks in it.",
		"Save the file as CSV UTF-8 and import it again. Customers are matched by email, so none will be doubled."},
	{"Locked out after single sign-on", "We turned on single sign-on, and now our freelancers, who have no company address, cannot log in.",
		"You can exempt them one by one under Team. They will then sign in with a password, as before."},
	{"A customer wants their data erased", "A former customer has asked us to delete everything about him. What happens to his invoices?",
		"Erasing him removes his name and contact details. The invoices stay, without them, since the law requires that."},
	{"No-show fee was not charged", "Someone missed a private lesson, but the fee in our cancellation policy was never taken.",
		"The booking was made before you added the policy, so no card was kept. Newer bookings are covered."},
}

var (
	supportTeam = []string{"Priya Raman", "Owen Farrow", "Lucía Peña"}
	firstDay    = time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC)
)

// addConversation gives every fourth to the demo's admin's organization, so that she has some to see and some not to.
func (c *company) addConversation() {
	n := len(c.conversations)
	org, topic := pick(c, c.organizations), pick(c, topics)
	if n%4 == 0 {
		org = c.organizations[0]
	}
	orgID, orgName := org[0], org[1]
	team := c.teams[orgID]
	team = team[:min(len(team), 5)] // Only a few people in each write to support.
	requester, copied := pick(c, team), ""
	if colleague := pick(c, team); colleague != requester && c.IntN(2) == 0 {
		copied = colleague.id
	}

	status := "resolved"
	if c.IntN(conversationCount) < n {
		status = pick(c, []string{"open", "open", "pending"})
	}
	messages := []string{requester.name + ": " + topic.question}
	if status != "open" {
		messages = append(messages, pick(c, supportTeam)+": "+topic.answer)
	}
	if status == "resolved" {
		messages = append(messages, requester.name+": "+pick(c, []string{"Thank you!", "That explains it, thanks.", "Thanks for the quick reply."}))
	}
	c.conversations = append(c.conversations, []string{
		strconv.Itoa(firstConversation + n), topic.subject, fmt.Sprintf("%s, %s", requester.name, orgName),
		orgID, requester.id, "[" + copied + "]", pick(c, []string{"participants", "participants", "organization"}),
		status, firstDay.AddDate(0, 0, n+c.IntN(5)).Format(time.DateOnly), strings.Join(messages, "\n\n"),
	})
}
