@import dev.shortlist.service.TokenService
@param TokenService.Added added
<p class="answer">Copy the token of ${added.name()} now, because it is shown only this once: <code>${added.token()}</code></p>
