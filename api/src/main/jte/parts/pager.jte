@import dev.shortlist.console.Visit
@param Visit visit
@param int shown
<p class="actions">
  @if(visit.offset() > 0)<a href="?offset=${Math.max(0, visit.offset() - Visit.PAGE)}">Previous</a>@endif
  @if(shown == Visit.PAGE)<a href="?offset=${visit.offset() + Visit.PAGE}">Next</a>@endif
</p>
