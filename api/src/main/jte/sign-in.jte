@import dev.shortlist.console.PageContext
@param PageContext view
@param String error
@template.parts.layout(view = view, title = "Sign in", body = @`
  <article class="narrow">
    <form method="post" action="/sign-in">
      <input name="username" value="shortlist" autocomplete="username" hidden>
      <label>Token
        <input type="password" name="token" required autofocus autocomplete="current-password" aria-describedby="help" aria-invalid="${error.isEmpty() ? null : "true"}">
        <small id="help">${!error.isEmpty() ? error : "An admin makes one with: shortlist token add NAME --role analyst"}</small>
      </label>
      <button>Sign in</button>
    </form>
  </article>
`)
