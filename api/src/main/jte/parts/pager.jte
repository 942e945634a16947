@import dev.shortlist.console.PageContext
@param PageContext view
@param int shown
<p class="actions">
  @if(view.offset() > 0)<a href="${view.pageAt(view.offset() - PageContext.PAGE)}">Previous</a>@endif
  @if(shown == PageContext.PAGE)<a href="${view.pageAt(view.offset() + PageContext.PAGE)}">Next</a>@endif
</p>
