@import dev.shortlist.access.Sessions
@import dev.shortlist.access.Tokens
@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import java.util.List
@param PageContext view
@param List<Tokens.Entry> tokens
@param List<Sessions.Entry> sessions
@template.parts.layout(view = view, title = "Access", section = "Access", body = @`
  <article>
    <h2>Tokens</h2>
    <table>
      <thead><tr><th>Name</th><th>Role</th><th>Expires</th><th>Last used</th><th>Change</th></tr></thead>
      <tbody>
      @for(var token : tokens)
        <tr>
          <td>${token.name()}</td><td>${token.role()}</td>
          <td>${token.expiresAt() == null ? "never" : Display.time(token.expiresAt())}</td>
          <td>${token.lastUsedAt() == null ? "not yet" : Display.time(token.lastUsedAt())}</td>
          <td><form hx-post="/tokens/${token.name()}/remove" hx-confirm="Revoke this token? It stops working at once."><button class="plain">Revoke</button></form></td>
        </tr>
      @endfor
      </tbody>
    </table>
  </article>
  <article>
    <h2>Make a token</h2>
    <form hx-post="/tokens" hx-target="#token">
      <div class="grid">
        @template.parts.field(label = "Name", name = "name", required = true, hint = "The person or program that will use it")
        @template.parts.select(label = "Role", name = "role", choices = List.of("viewer", "modeler", "analyst", "admin"))
        @template.parts.field(label = "Expires after", name = "expires", value = "90d", hint = "Leave it empty for a token that never expires")
      </div>
      <p class="actions"><button>Make the token</button></p>
    </form>
    <div id="token" aria-live="polite"></div>
  </article>
  <article>
    <h2>Open sessions</h2>
    <table>
      <thead><tr><th>Who</th><th>Signed in</th><th>Last active</th><th>Change</th></tr></thead>
      <tbody>
      @for(var session : sessions)
        <tr>
          <td class="prose">${session.actor()} (${session.role()})</td>
          <td>${Display.time(session.startedAt())}</td><td>${Display.time(session.lastUsedAt())}</td>
          <td><form hx-post="/sessions/${session.session()}/remove"><button class="plain">End the session</button></form></td>
        </tr>
      @endfor
      </tbody>
    </table>
  </article>
`)
