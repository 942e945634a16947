@import dev.shortlist.console.PageContext
@param PageContext visit
@param int shown
<p class="actions">
  @if(visit.offset() > 0)<a href="?offset=${Math.max(0, visit.offset() - PageContext.PAGE)}">Previous</a>@endif
  @if(shown == PageContext.PAGE)<a href="?offset=${visit.offset() + PageContext.PAGE}">Next</a>@endif
</p>
