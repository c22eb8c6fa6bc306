openapi: 3.1.0
info:
  title: Bellwick API
  description: Find free slots, make and change bookings, and issue refunds. Requests and responses are JSON.
  version: "2026-11-01"
servers:
  - url: https://api.bellwick.example
security:
  - apiKey: []
tags:
  - {name: Slots}
  - {name: Bookings}
  - {name: Customers}
  - {name: Payments}
  - {name: Webhooks}
paths:
  /v1/slots:
    get:
      operationId: listSlots
      tags: [Slots]
      summary: List free slots
      description: Returns the start times at which a service can be booked. A slot is not reserved until it is booked or held.
      security: [{apiKey: ["bookings:read"]}]
      parameters:
        - {name: service, in: query, required: true, description: The service's id., schema: {type: string}}
        - {name: from, in: query, required: true, description: The first day to look at., schema: {type: string, format: date}}
        - {name: days, in: query, description: How many days to look at., schema: {type: integer, default: 7, maximum: 62}}
      responses:
        "200": {description: "The free start times, earliest first."}
  /v1/bookings:
    get:
      operationId: listBookings
      tags: [Bookings]
      summary: List bookings
      description: Returns the organization's bookings, newest first.
      security: [{apiKey: ["bookings:read"]}]
      parameters:
        - {name: status, in: query, description: Only bookings in this state., schema: {$ref: "#/components/schemas/Status"}}
        - {name: updated_since, in: query, description: Only bookings changed after this instant., schema: {type: string, format: date-time}}
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": {description: One page of bookings.}
    post:
      operationId: createBooking
      tags: [Bookings]
      summary: Create a booking
      description: Books a slot for a customer, who is created if the email address is new.
      security: [{apiKey: ["bookings:write"]}]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [service, starts_at, email]
              properties:
                service: {type: string, description: The service's id.}
                starts_at: {type: string, format: date-time, description: The start of a free slot.}
                email: {type: string, format: email, description: The customer's address.}
                hold: {type: boolean, default: false, description: Reserve the slot for ten minutes without confirming it.}
      responses:
        "201": {$ref: "#/components/responses/Booking"}
        "409": {description: The slot has been taken.}
  /v1/bookings/{id}:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: getBooking
      tags: [Bookings]
      summary: Get a booking
      description: Returns one booking, whatever its status.
      security: [{apiKey: ["bookings:read"]}]
      responses:
        "200": {$ref: "#/components/responses/Booking"}
        "404": {description: The organization has no such booking.}
    patch:
      operationId: rescheduleBooking
      tags: [Bookings]
      summary: Move a booking
      description: Gives a booking a new start time. It keeps its payment.
      security: [{apiKey: ["bookings:write"]}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [starts_at]
              properties:
                starts_at: {type: string, format: date-time, description: The new start.}
                applies_to: {type: string, enum: [this, following, all], description: Which occurrences of a series to move.}
      responses:
        "200": {$ref: "#/components/responses/Booking"}
        "409": {description: "The new slot has been taken, and the booking is unchanged."}
  /v1/bookings/{id}/cancel:
    post:
      operationId: cancelBooking
      tags: [Bookings]
      summary: Cancel a booking
      description: Frees the slot and refunds what the cancellation policy allows.
      security: [{apiKey: ["bookings:write"]}]
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200": {$ref: "#/components/responses/Booking"}
  /v1/customers:
    get:
      operationId: listCustomers
      tags: [Customers]
      summary: List customers
      description: Returns the people who have booked with the organization, without those who were erased.
      security: [{apiKey: ["customers:read"]}]
      parameters:
        - {name: email, in: query, description: Only the customer with this address., schema: {type: string, format: email}}
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": {description: One page of customers.}
  /v1/refunds:
    post:
      operationId: createRefund
      tags: [Payments]
      summary: Refund a payment
      description: Returns money to the card that paid. The booking is not cancelled.
      security: [{apiKey: ["payments:write"]}]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [payment]
              properties:
                payment: {type: string, description: The payment's id.}
                amount: {type: integer, description: "In the currency's smallest unit. By default, all that is left."}
                reason: {type: string, enum: [requested_by_customer, duplicate, goodwill]}
      responses:
        "201": {description: The refund has been started.}
        "422": {description: "The amount is more than is left, or the payment is disputed."}
  /v1/webhook_endpoints:
    post:
      operationId: createWebhookEndpoint
      tags: [Webhooks]
      summary: Add a webhook endpoint
      description: Starts sending events to a URL. The signing secret is in this response and nowhere else.
      security: [{apiKey: ["webhooks:write"]}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [url, events]
              properties:
                url: {type: string, format: uri, description: An HTTPS address.}
                events:
                  type: array
                  items: {type: string, enum: [booking.confirmed, booking.rescheduled, booking.cancelled, payment.refunded]}
      responses:
        "201": {description: The endpoint and its secret.}
components:
  securitySchemes:
    apiKey: {type: http, scheme: bearer}
  parameters:
    ID: {name: id, in: path, required: true, description: The booking's id., schema: {type: string}}
    Cursor: {name: cursor, in: query, description: The next_cursor of the page before., schema: {type: string}}
    IdempotencyKey: {name: Idempotency-Key, in: header, description: A unique value that makes the call safe to repeat., schema: {type: string}}
  responses:
    Booking:
      description: The booking.
      content:
        application/json:
          schema:
            type: object
            properties:
              id: {type: string}
              status: {$ref: "#/components/schemas/Status"}
              starts_at: {type: string, format: date-time}
              resources: {type: array, items: {type: string}, description: "The people, rooms and equipment that it uses."}
  schemas:
    Status:
      type: string
      enum: [held, confirmed, completed, cancelled, no_show]
