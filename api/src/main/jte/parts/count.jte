@import dev.shortlist.display.Numbers
@import dev.shortlist.segment.SourcePreview
@param SourcePreview.Count count
@param boolean ofAll
<p class="answer">
  @if(ofAll)
    It has ${Numbers.count(count.matched())} ${count.matched() == 1 ? "row" : "rows"}.
  @else
    ${Numbers.count(count.matched())} ${count.matched() == 1 ? "row matches" : "rows match"}.
  @endif
  @if(count.unreadable() > 0)A run would reject ${Numbers.count(count.unreadable())} more, which cannot be read.@endif
  ${count.hint()}
</p>
