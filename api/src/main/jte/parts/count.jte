@import dev.shortlist.display.Numbers
@import dev.shortlist.segment.SourcePreview
@param SourcePreview.Count count
<p class="answer">
  ${Numbers.count(count.matched())} @if(count.matched() == 1)row matches.@else rows match.@endif
  @if(count.unreadable() > 0)A run would reject ${Numbers.count(count.unreadable())} more, which cannot be read.@endif
  ${count.hint()}
</p>
